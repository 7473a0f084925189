"""Python front ends for the Ascend AI Core."""

"""From a Python function to Ascend C. pipeline.py lists the passes."""

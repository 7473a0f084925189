"""`ascsim sweep`: runs one program at many points of a design space."""

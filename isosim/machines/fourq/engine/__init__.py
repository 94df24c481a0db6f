"""The engines of the FourQ processor, its scalar unit, and the system of several cores."""

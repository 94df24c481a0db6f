"""The FourQ processor of Järvinen et al. 2016."""

"""The FourQ processor of Järvinen, Miele, Azarderakhsh and Longa (2016)."""

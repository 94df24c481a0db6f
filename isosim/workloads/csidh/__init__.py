"""The group action of CSIDH (Castryck, Lange, Martindale, Panny and Renes, Asiacrypt 2018)."""

"""The SIKE processor of Massolino, Longa, Renes and Batina (2020), and its MAC, Carmela."""

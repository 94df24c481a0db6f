"""Carmela, the SIKE processor of Massolino, Longa, Renes and Batina (2020)."""

"""A three-point ladder and a 2^e-isogeny: the one-dimensional part of SQIsign's verification."""

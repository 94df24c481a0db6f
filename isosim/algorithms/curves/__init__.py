"""Montgomery curves: the formulas, ladders and steps that the isogeny workloads share."""

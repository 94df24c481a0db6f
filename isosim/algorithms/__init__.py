"""What is computed: fields, primes, formulas and protocols. Knows no hardware."""

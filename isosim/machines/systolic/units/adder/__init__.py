"""The modular adders, and the testers around them."""

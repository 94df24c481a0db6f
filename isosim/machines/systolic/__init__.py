"""The SIDH core of Koziel, Azarderakhsh and Mozaffari Kermani (2018), and our additions to it."""

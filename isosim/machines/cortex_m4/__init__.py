"""The Arm Cortex-M4, with the field kernels of Seo, Anastasova, Jalali and Azarderakhsh (2021)."""

"""What parts cost: resources, devices, and the fits that give area and clock."""

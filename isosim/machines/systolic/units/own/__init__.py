"""Units that the user describes in plug-ins."""

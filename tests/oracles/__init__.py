"""Independent answers. Nothing here imports bingoprob."""

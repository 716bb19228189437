"""Scripts that generate files under assets/ and docs/. Run each as `python -m scripts.NAME`."""

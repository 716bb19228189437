"""The screens and screen parts that both flows use."""

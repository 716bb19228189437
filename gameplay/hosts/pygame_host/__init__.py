"""The pygame-ce host: the desktop window, and pygbag's WebAssembly bundle."""

"""What both hosts share when they run in a web page: the bridge, and its saves."""

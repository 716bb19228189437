"""Converts user images, audio and fonts for the hosts, within a network's size limit."""

"""An unofficial SDK for the Nexus agent platform."""

"""Long checks of both clients under load and on a bad network: `make soak`."""

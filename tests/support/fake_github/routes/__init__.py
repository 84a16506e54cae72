"""The endpoints. Views read the state from `g.world` and the caller from `g.caller`."""

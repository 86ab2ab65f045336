"""Flask: the signed Alexa endpoint, the simulator and the console."""

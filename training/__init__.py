"""Train and export the models. Needs the `train` extra; serving never imports this."""

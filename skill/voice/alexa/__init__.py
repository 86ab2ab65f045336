"""All that knows Alexa: requests in, responses out, and the skill's package."""

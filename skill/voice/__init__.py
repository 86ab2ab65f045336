"""The Alexa skill: dialogue, phrasing, SSML and APL."""

"""From text to sound: wording, voices and playback. `voice.speaker` puts them together."""

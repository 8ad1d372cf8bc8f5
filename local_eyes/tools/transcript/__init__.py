"""The parts of transcribe_audio. analyze_video shares `source`."""

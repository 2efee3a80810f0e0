"""The one inducer of HTML rules, whoever the teacher is."""

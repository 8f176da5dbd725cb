"""The whole product in five scenes, in a temporary folder."""

"""Rooms: the levels of a whole game, with their places and the ways between them."""

extends Area2D

@export var colour := "red" # The door that it opens.

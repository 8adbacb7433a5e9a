@tool
class_name MoteFXEffect
extends Resource
## An effect that MoteFX exported, for a [MoteFX3D] or a [MoteFX2D] to play.
##
## Load one from a file whose name ends in [code].motefx[/code]. It stands for that file, and
## follows any change to it.

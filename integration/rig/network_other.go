//go:build !linux

package rig

// HoldNetwork does nothing where containers run in a machine of their own.
func HoldNetwork() {}

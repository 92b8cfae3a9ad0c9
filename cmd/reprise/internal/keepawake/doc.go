// Package keepawake keeps Windows from sleeping during a night.
package keepawake

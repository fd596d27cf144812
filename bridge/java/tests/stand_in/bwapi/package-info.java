/**
 * A stand-in for the part of JBWAPI 2.1 that Comsat calls, with the same signatures. It plays the scripts that
 * tests/bots/script.py writes.
 */
package bwapi;

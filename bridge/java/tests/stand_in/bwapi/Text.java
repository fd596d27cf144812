package bwapi;

public enum Text {}

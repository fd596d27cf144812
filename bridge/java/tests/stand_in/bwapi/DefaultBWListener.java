package bwapi;

public abstract class DefaultBWListener implements BWEventListener {}

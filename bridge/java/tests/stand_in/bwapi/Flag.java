package bwapi;

public enum Flag {
    CompleteMapInformation
}

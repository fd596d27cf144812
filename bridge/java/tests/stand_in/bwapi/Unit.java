package bwapi;

public class Unit {
    static final int LISTED = 1;
    static final int DEAD = 2;

    static final class Data {
        int access, owner, type, x, y, hp, shields, queue, resources, completed, firing, busy, lifted, loaded;
        int hallucination, initial, in_fog;
        int detected = 1;
        int commanded = -1000;
    }

    final Data data = new Data();
    private final int id;
    private Player owner;
    private Position position;

    Unit(int id) {
        this.id = id;
    }

    void update(Player owner) {
        this.owner = owner;
        position = new Position(data.x, data.y);
    }

    public int getID() {
        return id;
    }

    public Player getPlayer() {
        return owner;
    }

    public UnitType getType() {
        return UnitType.BY_ID[data.type];
    }

    public UnitType getInitialType() {
        return getType();
    }

    public Position getPosition() {
        return position;
    }

    public Position getInitialPosition() {
        return position;
    }

    public int getInitialResources() {
        return data.resources;
    }

    public int getHitPoints() {
        return data.hp;
    }

    public int getShields() {
        return data.shields;
    }

    public int getTrainingQueueCount() {
        return data.queue;
    }

    public int getLastCommandFrame() {
        return data.commanded;
    }

    public int getGroundWeaponCooldown() {
        return getType().isWorker() || (data.firing != 0 && getType() != UnitType.Protoss_Carrier) ? 10 : 0;
    }

    public int getAirWeaponCooldown() {
        return 0;
    }

    public Order getOrder() {
        if (data.firing != 0) return Order.AttackUnit;
        return data.busy != 0 && data.queue == 0 ? Order.Upgrade : Order.Nothing;
    }

    public boolean isCompleted() {
        return data.completed != 0;
    }

    public boolean isDetected() {
        return data.detected != 0;
    }

    public boolean isHallucination() {
        return data.hallucination != 0;
    }

    public boolean isTraining() {
        return data.queue > 0;
    }

    public boolean isConstructing() {
        return data.completed == 0;
    }

    public boolean isLifted() {
        return data.lifted != 0;
    }

    public boolean isLoaded() {
        return data.loaded != 0;
    }

    public boolean isVisible() {
        return data.in_fog == 0;
    }
}

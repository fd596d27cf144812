package comsat;

import java.util.Arrays;

/** A list of integers that is refilled on each frame without garbage. */
final class Ints {
    int[] values = new int[64];
    int size;

    Ints add(int value) {
        if (size == values.length) values = Arrays.copyOf(values, 2 * size);
        values[size++] = value;
        return this;
    }

    Ints add(boolean value) {
        return add(value ? 1 : 0);
    }
}

package comsat;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.HashMap;
import java.util.Map;

/**
 * A struct of comsat.h, written a field at a time, with the arrays that it points to.
 *
 * <p>Their fields are 32-bit integers and pointers, in an order that needs no padding between them. JNA's own
 * Structure would allocate on every write.
 */
final class Struct {
    private final int size;
    private final Memory fields;
    private final Map<Integer, Memory> arrays = new HashMap<>();
    private int offset;

    Struct(int pointers, int integers) {
        size = pointers * Native.POINTER_SIZE + integers * Integer.BYTES;
        fields = new Memory(size + Integer.BYTES); // C may pad its end
    }

    Struct integers(int... values) {
        fields.write(offset, values, 0, values.length);
        offset += values.length * Integer.BYTES;
        return this;
    }

    Struct pointerTo(int[] values, int count) {
        nextArray(count * Integer.BYTES).write(0, values, 0, count);
        return this;
    }

    /** A zero follows the bytes, so that they may be a text. */
    Struct pointerTo(byte[] values) {
        Memory array = nextArray(values.length + 1);
        array.write(0, values, 0, values.length);
        array.setByte(values.length, (byte) 0);
        return this;
    }

    /** Returns the struct, which is valid while this object is reachable, and starts again from its first field. */
    Pointer finish() {
        if (offset != size) throw new IllegalStateException("a struct was not written whole");
        offset = 0;
        return fields;
    }

    private Memory nextArray(int bytes) {
        Memory array = arrays.get(offset);
        if (array == null || array.size() < bytes) {
            array = new Memory(2L * bytes + 1);
            arrays.put(offset, array);
        }
        fields.setPointer(offset, array);
        offset += Native.POINTER_SIZE;
        return array;
    }
}

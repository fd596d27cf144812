package comsat;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** Gson, with keys in snake case and null as an empty optional. */
final class Json implements TypeAdapterFactory {
    static final Gson GSON = new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .registerTypeAdapterFactory(new Json())
            .serializeNulls()
            .create();

    private Json() {}

    @Override
    @SuppressWarnings("unchecked")
    public <T> TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
        if (type.getRawType() == OptionalInt.class) {
            return (TypeAdapter<T>) boxing(
                    gson.getAdapter(Integer.class),
                    value -> value == null ? OptionalInt.empty() : OptionalInt.of(value),
                    box -> box.isPresent() ? box.getAsInt() : null);
        }
        if (type.getRawType() != Optional.class) return null;
        Type inside = ((ParameterizedType) type.getType()).getActualTypeArguments()[0];
        TypeAdapter<Object> values = (TypeAdapter<Object>) gson.getAdapter(TypeToken.get(inside));
        return (TypeAdapter<T>) boxing(values, Optional::ofNullable, box -> box.orElse(null));
    }

    private static <V, B> TypeAdapter<B> boxing(TypeAdapter<V> values, Function<V, B> wrap, Function<B, V> unwrap) {
        return new TypeAdapter<B>() {
            @Override
            public B read(JsonReader in) throws IOException {
                return wrap.apply(values.read(in));
            }

            @Override
            public void write(JsonWriter out, B box) throws IOException {
                values.write(out, unwrap.apply(box));
            }
        };
    }
}

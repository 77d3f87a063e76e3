import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import com.google.gson.reflect.TypeToken;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.web3j.abi.EventValues;
import org.web3j.abi.FunctionEncoder;
import org.web3j.abi.FunctionReturnDecoder;
import org.web3j.abi.TypeDecoder;
import org.web3j.abi.TypeEncoder;
import org.web3j.abi.TypeReference;
import org.web3j.abi.datatypes.DynamicArray;
import org.web3j.abi.datatypes.DynamicStruct;
import org.web3j.abi.datatypes.Event;
import org.web3j.abi.datatypes.Function;
import org.web3j.abi.datatypes.StaticStruct;
import org.web3j.abi.datatypes.Type;
import org.web3j.abi.datatypes.Utf8String;
import org.web3j.protocol.core.methods.response.Log;
import org.web3j.tx.Contract;
import org.web3j.utils.Numeric;

/** An abidiff adapter for web3j. A tuple is a plain StaticStruct or DynamicStruct, not a generated class. */
@SuppressWarnings({"rawtypes", "unchecked"}) // web3j's own signatures use the raw Type
public final class Web3jAdapter {
  private record Request(int id, String op, String type, List<String> types, JsonElement value, String wire,
      Entry abi, List<String> topics) {}

  private record Entry(String name, List<Parameter> inputs) {}

  private record Parameter(String type, List<Parameter> components, boolean indexed) {
    Shape shape() {
      List<Parameter> members = components == null ? List.of() : components;
      List<String> texts = members.stream().map(member -> member.shape().text()).toList();
      return new Shape(type.replace("tuple", "(" + String.join(",", texts) + ")"));
    }
  }

  /** A type's text, taken apart here because web3j parses none that has a tuple. */
  private record Shape(String text) {
    boolean hasTuple() {
      return text.startsWith("(");
    }

    boolean isTuple() {
      return text.endsWith(")");
    }

    Shape element() {
      return new Shape(text.substring(0, text.lastIndexOf('[')));
    }

    /** Returns the k of T[k], which is empty for T[]. */
    String length() {
      return text.substring(text.lastIndexOf('[') + 1, text.length() - 1);
    }

    List<Shape> members() {
      List<Shape> members = new ArrayList<>();
      for (int i = 1, start = 1, depth = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (depth == 0 && (c == ',' || c == ')')) {
          members.add(new Shape(text.substring(start, i)));
          start = i + 1;
        }
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      }
      return members;
    }

    Class libraryClass() throws ClassNotFoundException {
      if (isTuple()) {
        boolean isDynamic = text.matches(".*(\\[]|string|bytes\\b).*");
        return isDynamic ? DynamicStruct.class : StaticStruct.class;
      }
      String fixed = "org.web3j.abi.datatypes.generated.StaticArray" + length();
      return length().isEmpty() ? DynamicArray.class : Class.forName(fixed);
    }
  }

  private Web3jAdapter() {}

  // No method here has @Override, so that the file compiles against releases that lack them.
  private static TypeReference reference(Shape shape, boolean indexed) throws ClassNotFoundException {
    if (!shape.hasTuple()) {
      return TypeReference.makeTypeReference(shape.text(), indexed, false);
    }
    Class raw = shape.libraryClass();
    if (shape.isTuple()) {
      List members = references(shape.members());
      return new TypeReference<Type>(indexed) {
        public java.lang.reflect.Type getType() { return raw; }
        public List<TypeReference<?>> getInnerTypes() { return members; }
      };
    }
    TypeReference element = reference(shape.element(), false);
    java.lang.reflect.Type array = TypeToken.getParameterized(raw, element.getType()).getType();
    return new TypeReference<Type>(indexed) {
      public java.lang.reflect.Type getType() { return array; }
      public TypeReference getSubTypeReference() { return element; }
    };
  }

  private static List<TypeReference<Type>> references(List<Shape> shapes) throws ClassNotFoundException {
    List<TypeReference<Type>> references = new ArrayList<>();
    for (Shape shape : shapes) {
      references.add(reference(shape, false));
    }
    return references;
  }

  private static Object plain(Shape shape, JsonElement json) {
    if (json.isJsonArray()) {
      return json.getAsJsonArray().asList().stream().map(item -> plain(shape.element(), item)).toList();
    }
    String text = json.getAsString();
    return switch (shape.text().replaceAll("[0-9]", "")) {
      case "bool" -> json.getAsBoolean();
      case "int", "uint" -> new BigInteger(text);
      case "address" -> text;
      case "string" -> new String(Numeric.hexStringToByteArray(text), StandardCharsets.UTF_8);
      default -> Numeric.hexStringToByteArray(text);
    };
  }

  private static Type toLibrary(Shape shape, JsonElement json) throws ReflectiveOperationException {
    if (!shape.hasTuple()) {
      return TypeDecoder.instantiateType(shape.text(), plain(shape, json));
    }
    List<JsonElement> items = json.getAsJsonArray().asList();
    if (shape.isTuple()) {
      return (Type) shape.libraryClass().getConstructor(List.class).newInstance(toLibrary(shape.members(), items));
    }
    List<Type> elements = toLibrary(Collections.nCopies(items.size(), shape.element()), items);
    return (Type) shape.libraryClass().getConstructor(Class.class, List.class)
        .newInstance(shape.element().libraryClass(), elements);
  }

  private static List<Type> toLibrary(List<Shape> shapes, List<JsonElement> items) throws ReflectiveOperationException {
    if (items.size() != shapes.size()) {
      throw new IllegalArgumentException("a struct takes its type from its members, so it cannot hold other ones");
    }
    List<Type> values = new ArrayList<>();
    for (Shape shape : shapes) {
      values.add(toLibrary(shape, items.get(values.size())));
    }
    return values;
  }

  private static Object fromLibrary(Type<?> typed) {
    Object value = typed.getValue();
    if (value instanceof List<?> items) {
      return items.stream().map(item -> fromLibrary((Type<?>) item)).toList();
    }
    if (typed instanceof Utf8String text) {
      return Numeric.toHexString(text.getValue().getBytes(StandardCharsets.UTF_8));
    }
    if (value instanceof byte[] data) {
      return Numeric.toHexString(data);
    }
    return value instanceof Boolean ? value : value.toString();
  }

  /** Returns some value of the type, since web3j reads a function's signature off its arguments. */
  private static JsonElement sample(Shape shape) {
    JsonArray items = new JsonArray();
    if (shape.isTuple()) {
      shape.members().forEach(member -> items.add(sample(member)));
    } else if (shape.text().endsWith("]")) {
      int count = shape.length().isEmpty() ? 1 : Integer.parseInt(shape.length());
      Collections.nCopies(count, sample(shape.element())).forEach(items::add);
    } else {
      int size = shape.text().matches("bytes[0-9]+") ? Integer.parseInt(shape.text().substring(5)) : 1;
      return new JsonPrimitive("00".repeat(size));
    }
    return items;
  }

  private static Map<String, Object> selector(Entry entry) throws ReflectiveOperationException {
    List<Shape> shapes = entry.inputs().stream().map(Parameter::shape).toList();
    List<Type> values = toLibrary(shapes, shapes.stream().map(Web3jAdapter::sample).toList());
    return Map.of("wire", FunctionEncoder.encode(new Function(entry.name(), values, List.of())).substring(0, 10));
  }

  private static Map<String, Object> decodeEvent(Request request) throws ClassNotFoundException {
    List<TypeReference<?>> inputs = new ArrayList<>();
    for (Parameter input : request.abi().inputs()) {
      inputs.add(reference(input.shape(), input.indexed()));
    }
    Log log = new Log();
    log.setTopics(request.topics());
    log.setData(request.wire());
    EventValues values = Contract.staticExtractEventParameters(new Event(request.abi().name(), inputs), log);
    if (values == null) {
      return Map.of("error", "it takes the log for another event's");
    }
    Iterator<Type> topics = values.getIndexedValues().iterator();
    Iterator<Type> data = values.getNonIndexedValues().iterator();
    return Map.of("value", inputs.stream().map(i -> fromLibrary((i.isIndexed() ? topics : data).next())).toList());
  }

  private static Map<String, Object> code(Request request) throws ReflectiveOperationException {
    boolean isList = request.types() != null;
    List<Shape> shapes = (isList ? request.types() : List.of(request.type())).stream().map(Shape::new).toList();
    if (request.op().equals("decode")) {
      List<Type> decoded = FunctionReturnDecoder.decode(request.wire(), references(shapes));
      if (decoded.size() != shapes.size()) {
        return Map.of("error", "it returned no values");
      }
      List<Object> items = decoded.stream().map(Web3jAdapter::fromLibrary).toList();
      return Map.of("value", isList ? items : items.get(0));
    }
    List<JsonElement> given = isList ? request.value().getAsJsonArray().asList() : List.of(request.value());
    List<Type> values = toLibrary(shapes, given);
    if (request.op().equals("packed")) {
      return Map.of("wire", "0x" + String.join("", values.stream().map(TypeEncoder::encodePacked).toList()));
    }
    if (request.op().equals("encode-call")) {
      return Map.of("wire", FunctionEncoder.encode(new Function(request.abi().name(), values, List.of())));
    }
    return Map.of("wire", "0x" + FunctionEncoder.encodeConstructor(values));
  }

  private static Map<String, Object> hello() {
    List<String> unsupported = new ArrayList<>(List.of("function", "zero-size", "anonymous"));
    if (Arrays.stream(TypeReference.class.getMethods()).noneMatch(m -> m.getName().equals("getInnerTypes"))) {
      unsupported.add("tuple"); // such a release decodes one only into a generated class
    }
    return Map.of("name", "web3j", "unsupported", unsupported,
        "ops", List.of("arguments", "range", "resource", "packed", "selector-abi", "decode-event", "encode-call"));
  }

  private static Map<String, Object> answer(Request request) throws ReflectiveOperationException {
    return switch (request.op()) {
      case "hello" -> hello();
      case "selector-abi" -> selector(request.abi());
      case "decode-event" -> decodeEvent(request);
      default -> code(request);
    };
  }

  /** Answers requests until the input ends. */
  public static void main(String[] args) throws IOException {
    Gson gson = new Gson();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Request request = gson.fromJson(line, Request.class);
      Map<String, Object> response = new HashMap<>(Map.of("id", request.id()));
      try {
        response.putAll(answer(request));
      } catch (ReflectiveOperationException | RuntimeException refusal) {
        response.put("error", String.valueOf(refusal.getCause() == null ? refusal : refusal.getCause()));
      } catch (VirtualMachineError failure) {
        response.put("panic", failure.toString());
      }
      System.out.println(gson.toJson(response));
    }
  }
}

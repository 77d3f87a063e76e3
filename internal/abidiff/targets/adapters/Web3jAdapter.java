import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.web3j.abi.FunctionEncoder;
import org.web3j.abi.FunctionReturnDecoder;
import org.web3j.abi.TypeDecoder;
import org.web3j.abi.TypeEncoder;
import org.web3j.abi.TypeReference;
import org.web3j.abi.datatypes.Type;
import org.web3j.abi.datatypes.Utf8String;
import org.web3j.utils.Numeric;

/** An abidiff adapter for web3j. Tuples are left out, since older releases decode them only into generated classes. */
@SuppressWarnings({"rawtypes", "unchecked"}) // web3j's own signatures use the raw Type
public final class Web3jAdapter {
  private record Request(int id, String op, String type, List<String> types, JsonElement value, String wire) {}

  private Web3jAdapter() {}

  private static Object toLibrary(String type, JsonElement json) {
    if (json.isJsonArray()) {
      String element = type.substring(0, type.lastIndexOf('['));
      return json.getAsJsonArray().asList().stream().map(item -> toLibrary(element, item)).toList();
    }
    String text = json.getAsString();
    return switch (type.replaceAll("[0-9]", "")) {
      case "bool" -> json.getAsBoolean();
      case "int", "uint" -> new BigInteger(text);
      case "address" -> text;
      case "string" -> new String(Numeric.hexStringToByteArray(text), StandardCharsets.UTF_8);
      default -> Numeric.hexStringToByteArray(text);
    };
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

  private static Map<String, Object> decode(Request request, List<String> types) throws ClassNotFoundException {
    List<TypeReference<Type>> references = new ArrayList<>();
    for (String type : types) {
      references.add(TypeReference.makeTypeReference(type));
    }
    List<Type> decoded = FunctionReturnDecoder.decode(request.wire(), references);
    if (decoded.size() != types.size()) {
      return Map.of("error", "it returned no values");
    }
    List<Object> items = decoded.stream().map(Web3jAdapter::fromLibrary).toList();
    return Map.of("value", request.types() == null ? items.get(0) : items);
  }

  private static Map<String, Object> answer(Request request) throws ReflectiveOperationException {
    if (request.op().equals("hello")) {
      return Map.of("name", "web3j", "unsupported", List.of("tuple", "function", "zero-size"),
          "ops", List.of("arguments", "range", "resource", "packed"));
    }
    List<String> types = request.types() == null ? List.of(request.type()) : request.types();
    if (request.op().equals("decode")) {
      return decode(request, types);
    }
    List<Type> values = new ArrayList<>();
    for (String type : types) {
      JsonElement json = request.types() == null ? request.value() : ((JsonArray) request.value()).get(values.size());
      values.add(TypeDecoder.instantiateType(type, toLibrary(type, json)));
    }
    if (request.op().equals("packed")) {
      return Map.of("wire", "0x" + String.join("", values.stream().map(TypeEncoder::encodePacked).toList()));
    }
    return Map.of("wire", "0x" + FunctionEncoder.encodeConstructor(values));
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

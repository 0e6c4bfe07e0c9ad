// C++ protobuf's conversions: generated classes, on an arena whose first block is reused.

#include <string>
#include <string_view>
#include <vector>

#include "google/protobuf/arena.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/message.h"
#include "google/protobuf/text_format.h"

namespace proto = google::protobuf;

// `Text` in cpp.rs mirrors this.
struct Text {
  const char* data;
  size_t size;
};

extern "C" const proto::Message* find_prototype(Text name) {
  const auto* type = proto::DescriptorPool::generated_pool()->FindMessageTypeByName({name.data, name.size});
  return type ? proto::MessageFactory::generated_factory()->GetPrototype(type) : nullptr;
}

// `direction` is an index into `DIRECTIONS` in main.rs. The result lasts until the next call, and
// is null on an error.
extern "C" Text convert(const proto::Message* prototype, size_t direction, Text text) {
  static std::vector<char> block(256 << 20);
  static std::string output;
  proto::Arena arena(block.data(), block.size());
  proto::Message& message = *prototype->New(&arena);
  std::string_view input(text.data, text.size);
  output.clear();

  bool ok = false;
  switch (direction) {
    case 0:
      ok = message.ParseFromString(input) && proto::TextFormat::PrintToString(message, &output);
      break;
    case 1:
      ok = proto::TextFormat::ParseFromString(input, &message) && message.SerializeToString(&output);
      break;
    case 2:
      ok = message.ParseFromString(input) && proto::json::MessageToJsonString(message, &output).ok();
      break;
    case 3:
      ok = proto::json::JsonStringToMessage(input, &message).ok() && message.SerializeToString(&output);
      break;
  }
  return {ok ? output.data() : nullptr, output.size()};
}

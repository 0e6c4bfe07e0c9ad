// What C++ protobuf's generated classes make of an input.

#include <absl/log/globals.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>

#include <memory>
#include <string>

namespace protobuf = google::protobuf;

// The deterministic encoding of `input` as the named message, or null if it is refused. The result
// lasts until the next call.
extern "C" const char* cpp_canonical(const char* name, size_t name_len, const char* input,
                                     size_t input_len, size_t* output_len) {
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
  const auto* type = protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName({name, name_len});
  std::unique_ptr<protobuf::Message> message(
      protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  if (!message->ParseFromString({input, input_len})) return nullptr;

  static std::string output;
  output.clear();
  {
    protobuf::io::StringOutputStream stream(&output);
    protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    message->SerializeToCodedStream(&coded);
  }
  *output_len = output.size();
  return output.data();
}

# Model-written. By number in questions.jsonl.gz: the same question in other words, then another question
# on the same subject, which that thread does not answer. Each is `title | body`.
7:
  - 微调保存的哪些权重要用于推理？ | 微调后保存了 model.safetensors、model_1 等文件，推理时该加载哪些？我推理出的动作和训练时验证的 gif 不一致。
  - 微调需要多少显存？ | 想在自己的数据上微调模型，单张 24G 显卡够吗？训练要多久？
19:
  - ulysses_size 和 ring_size 应该如何设置 | 多卡推理时这两个参数是什么意思？该怎么选？
  - 多卡推理比单卡还慢 | 用了 ulysses_size 4 之后速度反而下降，是通信的问题吗？
23:
  - 1.3B 的 t2v 模型微调，flow_shift 取什么值？ | 请问微调 wan2.1 时 flow_shift 推荐设为多少？
  - 微调wan2.1-t2v-1.3B时，学习率要设置成多少比较合适呢？ |
41:
  - 数据处理时 CPU 跑满了 | 运行 data_processing_pipeline.sh 时 CPU 一直是 100%，显卡是两张 4090，这是为什么？
  - data_processing_pipeline.sh 处理完的数据放在哪里？ | 运行结束后没有找到输出目录。
43:
  - Why is index 1 of contact_feature set to max_distance? | In ContactFeaturizer I expected a contact to be assigned 1, as it starts at 0. Is that intended?
  - How do I add pocket constraints? | Is there an example of a pocket feature in the input JSON?
51:
  - Extra words at the end of the generated speech | The model appends phrases that are not in my text. I use the transformers fix on Windows. How can I stop that?
  - Model skips words in my text | With the transformers fix, some words in the middle of a sentence are never spoken. Is there a way to prevent this?
59:
  - Ask about only some pages of a PDF | My PDF is very long and costs too many tokens. Can I send just a page range?
  - Ask about several PDFs at once | Is there a way to send two or three PDF files in one request?
61:
  - Can the rules go into Windsurf's global rules? | My .windsurfrules is already at the character limit. Could I reference scratchpad.md from the global rules instead?
  - Does this work with Cline rules? | I use Cline instead of Windsurf. Where do the rules go?
77:
  - How do I get several predictions for one input? | I would like more than one output structure per run.
  - Predict a structure with multiple chains | How can we give more than one protein chain as input?
81:
  - Some resolutions fail while others work | 848x480 runs well, but 640x360 throws an error. Which dimensions are allowed?
  - What is the highest resolution for 12 GB? | Which dimensions can I use before running out of VRAM?
83:
  - TeaCache gives no speed-up with use_coefficients | With rel_l1_thresh 0.004 and coefficients on, nothing is faster; with them off the video quality is bad.
  - Can TeaCache be combined with torch compile? | Does the TeaCache node work together with the compile settings?
87:
  - Reference image has no effect in the Fun control workflow | I connect it to the empty embeds node and the output does not change at all.
  - Wan fun control with a depth video | Can the control workflow take depth maps instead of poses?
89:
  - Computer freezes after sampling, RAM at 100% | I have 32GB of RAM. When the sampler finishes the model is offloaded and everything hangs for a minute. Can it be unloaded instead?
  - VRAM full during sampling | The sampler fills my 12GB card and becomes very slow. How many blocks should I swap?
95:
  - Agent calls the tools of another agent | With the supervisor and several agents that each have their own tools, one agent keeps trying tools that it does not have.
  - Supervisor never hands back to the user | With several agents the supervisor keeps delegating and never finishes.
101:
  - RefCOCO cIoU differs between tables 2, 4 and 6 | All three seem to report Sa2VA-4B on the same benchmark. Why are the scores different?
  - Sa2VA-4b performance on video benchmarks | How do I reproduce the MeViS score with the 4b model?
103:
  - Why are the RefCOCO datasets repeated four times in sa2va_4b.py? | Is that on purpose or a bug?
  - Why is the learning rate in sa2va_4b.py different from the paper? | Is that on purpose or a bug?
113:
  - Songs are too short | My output stops after about 30 seconds, in the middle of the verse. How can I get a longer song?
  - How to generate a song faster? | On my RTX 4090 one song takes very long. Can it be sped up?
119:
  - 训练时用的是动态分辨率吗？ | 准备自己的数据集，想知道 R1 和 SFT 训练的图像分辨率是固定的还是动态的。
  - 有关图像数量方面的疑问 | 准备自定义数据集时，R1 训练支持一个样本多张图像吗？
121:
  - How do I give an agent few-shot examples? | With the plain client I passed example messages. What is the way to do few-shot prompting in the Agents SDK?
  - Guide on prompt caching | With the openai client my prompts were cached. How do I get that in the Agents SDK?
123:
  - Cannot import openai_agents after pip install | On my Mac the installed package has only metadata files in site-packages and no Python modules.
  - pip installation is slow on macOS | Installing openai-agents takes ten minutes because it builds a dependency from source.
125:
  - How can I make an agent always hand off? | I want to require a handoff to another agent, like tool_choice required does for tools.
  - Is there a way to disable handoffs? | I want to switch off the handoffs of an agent for one run.
133:
  - Inference on a video | How do I run my fine-tuned model on a video and save the annotated result?
  - How to run prediction on a batch of images? | Please share how I can run my fine-tuned model on a folder of images.
137:
  - Missing dependencies markdown and tabulate | After pip install audiblez I had to install markdown and tabulate myself.
  - ffmpeg and espeak packages not installed | On Fedora, which packages do I need?
139:
  - Does it work with Confluence 6.0? | We run an old Confluence server of the 6.0 series. Is that supported?
  - Support for legacy Jira (7.x) | What would be missing to support the Jira 7 series?
141:
  - 情感和语速的五级标签怎么写？ | 论文里说每种 instruction tag 分五级，是写成 fast1 到 fast5 吗？
  - 方言的 instruction tags 有哪些？ | 除了粤语和四川话，还支持别的方言标签吗？
143:
  - Streaming with a GPU session | I need from_session to use CUDA, but then how do I create a stream?
  - Add create_from_file please | It would be good to read the text from a file.
149:
  - 是否支持昇腾 910B4？ | 我们的机器是 910b4，可以用吗？
  - 310P | 请问支不支持310P
155:
  - 日志里的 websocket 地址是 172.18.0.2，不是我的局域网地址 | 用 docker 部署，log 显示的不是内网 IP，这正常吗？config.yaml 里的 0.0.0.0 要改吗？
  - Log 文件保存在哪里？ | docker 部署后找不到日志文件，怎么调整日志级别？

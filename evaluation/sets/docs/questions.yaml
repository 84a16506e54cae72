# Model-written. For each folder: a word of the answering passage, then issues as `title | body`.
# Those under `silent` are on a neighbouring subject, and the docs do not answer them.
trainer:
  --resume:
    - Continue an interrupted run | My job was killed after 3 hours. Can I pick up from the last saved checkpoint instead of starting over?
    - How to restart training from a saved checkpoint?
    - "[Question] resuming training | Is there a way to load a checkpoint and keep training?"
  WSL2:
    - Windows support? | Can I use this on Windows 11?
    - Is it possible to use this on a Windows PC
  bf16:
    - Loss becomes nan after a few steps | I train with fp16 and the loss turns into nan. Why does it happen?
    - Getting NaN loss during training
  --accumulate:
    - Training needs too much VRAM | What can I do to make it use less memory? I only have a 12 GB card.
    - Any tips for lowering memory consumption on the GPU?
  TINYTRAIN_HOME:
    - Change the model cache location | My home partition is small. Can the downloads go to a different folder?
    - Which folder do the model files get saved to after download?
  --seed:
    - Different results on every run | How can I get the same numbers each time I train?
    - How to get deterministic training?
  --data:
    - Training on custom data | I have my own corpus. How do I fine-tune on it?
    - How to load a local dataset of mine?
  ADAPTER:
    - Combine the LoRA adapter with the original model | I would like a single model after fine-tuning.
  NO_STATS:
    - Opt out of usage statistics | How can I stop it from sending data?
    - How to disable telemetry
  wandb:
    - Can I log metrics to Weights & Biases?
  torchrun:
    - How to train on more than one GPU? | I have 4 cards in my machine.
  Apache:
    - Can I use this commercially? | What is the license?
  silent:
    - How do I delete old checkpoints automatically? | They fill my disk.
    - How often are checkpoints saved?
    - Does Tinytrain run on macOS?
    - Does it run on TPUs?
    - Why is my loss not decreasing? | It stays at 2.3 for the whole run.
    - How can I reduce CPU memory usage? | The data loader takes 100 GB of RAM.
    - How can I increase GPU utilization? | It stays at 30%.
    - Where are the logs stored?
    - Can I use my own tokenizer?
    - Can I use my own loss function?
    - Which LoRA rank should I choose?
    - How do I turn off the progress bar?
    - How do I convert a checkpoint to GGUF?
    - Resuming from a checkpoint resets the learning rate | I pass --resume, and the schedule starts from zero again.
    - Multi-GPU training hangs | With torchrun on 2 cards it stops at the first step.
    - What is the best pizza topping?
server:
  --port:
    - Run on a different port | 8000 is already taken on my machine. How can I pick another one?
    - How to set the listening port?
  router:
    - Multiple models in one server? | I want to host two models from the same instance.
    - Is it possible to load two models at the same time?
  --warmup:
    - First call takes very long | The initial request after startup takes 40 seconds, later ones are fast. Why?
    - High latency on the first inference
  API_KEY:
    - Adding authentication | How can I require a token so that not everybody can call my endpoint?
    - How to secure the server with an API key?
  x86:
    - Can I run this on CPU only? | I don't have a graphics card.
    - Does it work without a GPU?
  server-sent:
    - Streaming responses | How can I receive the output token by token?
  GPTQ:
    - Can I load an AWQ quantized model?
    - What kinds of quantized models can be used?
  max_tokens:
    - Responses are truncated | The answer stops in the middle of a sentence. How do I get the full text?
    - Why does the generated text get cut short?
  silent:
    - How do I change the host that the server listens on?
    - How do I change the log level of the server?
    - Can I serve one model on several GPUs?
    - Can I send several prompts at once?
    - Why is every request so slow? | I get 2 tokens a second all the time.
    - Why is model loading so slow?
    - How do I enable HTTPS?
    - How do I rate limit the API?
    - Which GPU do you recommend?
    - How do I count the tokens in a prompt?
    - How do I quantize my own model?
    - Which image formats are supported?
    - Why is the output repeating itself?
    - Why is the output empty?
speech:
  "3.11":
    - python3.12 能用吗 | 想问下对 Python 版本有什么要求
    - 需要什么版本的 Python？
  拷贝:
    - 内网环境怎么部署 | 服务器不能联网，模型下载不了，有办法离线用吗？
    - 如何离线使用？
  --punc:
    - 转写出来的文字没有标点符号 | 怎么才能加上逗号句号？
    - 怎么给识别结果加标点
  ffmpeg:
    - 输入音频必须是 16k 的吗？
    - 支持多少采样率的音频
  --vad:
    - 一个小时的录音怎么转文字 | 音频比较长，应该怎么识别？
    - 长语音识别怎么做
  --speed:
    - 合成的声音太快了 | 能不能让它说慢一点？
    - TTS 怎么控制语速
    - How can I change the speaking rate of the synthesized voice?
  finetune:
    - 想用我自己的录音微调一个音色 | 请问应该怎么做？
  Apache:
    - 请问能用于商业产品吗 | 公司想用你们的预训练模型，是否需要授权？
  silent:
    - 支持哪些 CUDA 版本？
    - 支持哪些语言？
    - 没有显卡的机器上如何使用？
    - 识别结果为什么是空的？
    - 识别结果为什么没有时间戳？
    - 如何识别英文音频？
    - 如何区分不同的说话人？
    - 如何调整合成语音的音量？
    - 合成的语音有杂音 | 结尾总是有电流声
    - 训练模型需要多少显存？
    - 模型可以在手机上跑吗？
    - 合成速度太慢 | 一句话要等十秒，怎么加速推理？
vision:
  --format:
    - Convert weights to ONNX | How can I get an onnx file from my trained model?
    - Is ONNX export possible?
  --classes:
    - Filter detections by class | I only care about people and cars. How do I ignore the rest?
    - How to detect just one class?
  scaled:
    - How should my labels be formatted? | I am preparing annotations for training.
  mps:
    - Running on a MacBook M2 | Is the Mac GPU supported?
    - Apple M1 support?
  --source:
    - Live detection from a camera | How can I use my USB webcam as input?
  --tile:
    - Tiny objects are not detected | What can I do to find them in large images?
  --freeze:
    - Train only the head | How can I keep the backbone layers frozen?
    - Freezing backbone weights during training
  --conf:
    - How to set the minimum confidence score?
  --patience:
    - How to turn off early stopping?
    - Training stops before the last epoch | It says that there was no improvement. Can I make it go on?
  silent:
    - How do I export a model to TensorRT?
    - How do I run an ONNX model in C++?
    - Can I add new classes to a trained model?
    - Which annotation tool do you recommend?
    - Does it work on a Raspberry Pi?
    - How do I run it on a folder of images?
    - Why are objects detected twice?
    - How do I replace the backbone?
    - How do I change the IoU threshold?
    - How many epochs should I train?
    - ONNX export gives different boxes | The exported model disagrees with the PyTorch one.
diffusion:
  --full-precision:
    - All outputs are black | Every picture that I generate is just a black square. What is wrong?
    - Only getting black pictures
  --negative:
    - Exclude things from the image | Is there a way to say what I don't want in the picture?
    - Are negative prompts supported?
  upscale:
    - How to make high resolution images? | I need 2048x2048.
    - Is it possible to get bigger pictures than 1024px?
  PROXY:
    - Behind a corporate proxy | The model download cannot connect. How do I configure the proxy?
    - Downloading weights through a proxy server
  ROCm:
    - Will this work on my Radeon card? | I have an AMD RX 7900 XTX.
    - AMD support
  "77":
    - What is the maximum prompt length?
    - Is there a limit on the number of tokens in a prompt?
  --listen:
    - Access the web UI from another computer | I want my colleagues on the LAN to open it. How?
  rights:
    - Copyright of generated images | Do the pictures belong to me?
  --quiet:
    - Disable the tqdm progress output | It clutters my logs. Can it be turned off?
    - How can I get rid of the progress bar?
  VISIBLE:
    - Run on the second GPU | I have two cards and it always takes the first one. How do I select the device?
    - How to specify the GPU id?
  silent:
    - Why are my images blurry?
    - Why are my images green?
    - How do I make black and white images?
    - Can I generate videos?
    - Can I generate images with a transparent background?
    - How do I speed up downloads?
    - Does it support Intel GPUs?
    - How long does generation take?
    - How do I weight words in a prompt?
    - How do I add a password to the web interface?
    - How do I change the theme of the web interface?
    - Progress bar shows the wrong time | It says 10 seconds and takes a minute.
    - How do I use two GPUs together?
    - AMD GPU is slower than the CPU | With ROCm 6.1 a picture takes five minutes.
    - Proxy setting is ignored | I set HTTPS_PROXY, but it still connects directly.
ocr:
  handwriting:
    - 手写的文字能识别出来吗
    - 是否支持手写体？ | 想识别学生的作业
  --input:
    - 能直接处理 pdf 吗？
    - 多页 PDF 怎么做 OCR
  --angle:
    - 旋转了 180 度的图片识别不了 | 有没有办法自动纠正方向？
  batch_size:
    - 训练的时候爆显存了 | 8G 的卡，应该怎么调？
    - 显存不够，如何降低显存占用
  --boxes:
    - 怎么获取单个字符的位置信息？
    - 能输出单字坐标吗
  dict.txt:
    - 有些生僻字识别不出来 | 字典里没有，怎么加进去？
  silent:
    - 可以识别表格吗？
    - 可以识别公式吗？
    - 如何把结果导出为 PDF？
    - 图片很模糊怎么办？
    - 训练时 loss 不下降怎么办？
    - 如何得到每个文字的置信度？
    - 怎样添加新的语言？
    - 推理时内存泄漏 | 连续跑一天内存越来越高

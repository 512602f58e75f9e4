//! Whether two references name one image, though Docker fills in a tag and a digest.

#[derive(Clone, Copy)]
pub struct Image<'a> {
    pub repository: &'a str,
    tag: &'a str,
    digest: Option<&'a str>,
}

impl<'a> Image<'a> {
    pub fn parse(text: &'a str) -> Image<'a> {
        let (text, digest) = text.split_once('@').map_or((text, None), |(text, digest)| (text, Some(digest)));
        let (name, tag) = text.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((text, "latest"));
        Image { repository: name.trim_start_matches("docker.io/").trim_start_matches("library/"), tag, digest }
    }

    pub fn is_same(self, other: Image<'_>) -> bool {
        let version = self.digest.zip(other.digest).map_or(self.tag == other.tag, |(own, other)| own == other);
        self.repository == other.repository && version
    }
}

#[test]
fn what_docker_fills_in_makes_no_other_image() {
    let same = |a, b| Image::parse(a).is_same(Image::parse(b));
    assert!(same("docker.io/library/nginx", "nginx:latest@sha256:ab") && same("r.test:5000/a", "r.test:5000/a:latest"));
    assert!(!same("nginx:1", "nginx") && !same("a:1@sha256:ab", "a:1@sha256:cd") && !same("a", "b"));
}
